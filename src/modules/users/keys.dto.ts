import { ApiProperty, ApiSchema } from '@nestjs/swagger';
import { choice, Field, text } from '../../common/http/field.js';
import { list } from '../../common/http/nested-field.js';
import { PageResponse } from '../../common/http/paging.js';
import { TIME } from '../../common/http/response-fields.js';
import { formatTimestamp } from '../../common/timestamp.js';
import { SCOPES, type ApiKey, type Scope } from './api-key.js';

export const SECRET = { description: 'Shown only this once.', example: `kurz_${'0123456789abcdef'.repeat(3)}` };

export class CreateKeyRequest {
  @Field(text(1, 100), { description: 'What the key is for.', example: 'newsletter' })
  name!: string;

  @Field(list(choice(...SCOPES), 20), {
    description: 'Only scopes that the calling key has.',
    example: ['links:create'],
  })
  scopes!: Scope[];
}

@ApiSchema({ name: 'Key' })
class KeyResponse {
  @ApiProperty({ format: 'uuid', description: 'Names the key.', example: '01a3f2c4-9c07-7e11-8b42-0d7a6c3e5f19' })
  id!: string;

  @ApiProperty({ description: 'What the key is for.', example: 'newsletter' })
  name!: string;

  @ApiProperty({ enum: SCOPES, isArray: true, description: 'What the key may do.', example: ['links:create'] })
  scopes!: readonly Scope[];

  @ApiProperty({ ...TIME, description: 'When it was created.' })
  created_at!: string;
}

@ApiSchema({ name: 'NewKey' })
export class NewKeyResponse extends KeyResponse {
  @ApiProperty(SECRET)
  api_key!: string;
}

@ApiSchema({ name: 'KeyPage' })
export class KeyPageResponse extends PageResponse {
  @ApiProperty({ type: [KeyResponse], description: 'Newest first.' })
  keys!: KeyResponse[];
}

export function presentKey({ id, name, scopes, createdAt }: ApiKey): KeyResponse {
  return { id, name, scopes, created_at: formatTimestamp(createdAt) };
}
